// Numbers and counts in words.

/** "1 step", "1,200 steps". */
export function plural(count: number, noun: string, many = `${noun}s`): string {
  return `${amount(count)} ${count === 1 ? noun : many}`;
}

let formats: Record<"small" | "large", Intl.NumberFormat> | undefined;

/** To three decimal places at most, but never rounded to nothing. */
export function amount(number: number): string {
  // The first use of `Intl` loads its tables, which the launch needn't wait for.
  if (Math.abs(number) < 1000 && Number(number.toFixed(3)) === number) return String(number);
  formats ??= {
    small: new Intl.NumberFormat("en", { maximumSignificantDigits: 2 }),
    large: new Intl.NumberFormat("en", { maximumFractionDigits: 3 }),
  };
  return formats[Math.abs(number) < 0.01 ? "small" : "large"].format(number);
}

/** "+2", "−0.5". */
export function signed(number: number): string {
  return `${number < 0 ? "−" : "+"}${amount(Math.abs(number))}`;
}

export function duration(ms: number): string {
  if (ms < 10) return `${ms.toFixed(1)} ms`;
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}
