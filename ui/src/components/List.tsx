// A list of any length that draws only the rows in view.

import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useId, useRef, useState } from "react";

interface Props {
  label: string;
  count: number;
  /** The contents of one row, laid out as a flex row. */
  row: (index: number) => ReactNode;
  rowHeight?: number;
  /** Kept in view. */
  selected?: number | null;
  /** With this, clicks and the arrow keys select rows. Without it, rows may hold controls of their own. */
  onSelect?: (index: number) => void;
  /** Enter, or a double click. */
  onOpen?: (index: number) => void;
  /** The first and last rows in view, for loading pages. */
  onRange?: (first: number, last: number) => void;
  /** Keeps a row's state with it when rows move. */
  rowKey?: (index: number) => string | number;
}

export function List({ label, count, row, rowHeight = 26, selected, onSelect, onOpen, onRange, rowKey }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const id = useId();
  const rows = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  });
  const items = rows.getVirtualItems();
  const [first, last] = [items[0]?.index ?? 0, items.at(-1)?.index ?? 0];
  useEffect(() => onRange?.(first, last), [onRange, first, last]);
  useEffect(() => {
    if (selected != null && selected >= 0) rows.scrollToIndex(selected);
  }, [rows, selected]);

  function onKeyDown(event: KeyboardEvent) {
    if (!onSelect || count === 0 || event.target !== event.currentTarget) return;
    const at = selected ?? -1;
    const to = { ArrowUp: at - 1, ArrowDown: at + 1, PageUp: at - 12, PageDown: at + 12, Home: 0, End: count }[
      event.key
    ];
    if (to !== undefined) onSelect(Math.max(0, Math.min(count - 1, to)));
    else if (event.key === "Enter" && at >= 0) onOpen?.(at);
    else return;
    event.preventDefault();
  }
  const shown = onSelect && selected != null && count > 0 && selected >= first && selected <= last;
  return (
    <div
      ref={scroller}
      className="scroll"
      role={count === 0 ? "group" : onSelect ? "listbox" : "list"}
      aria-label={label}
      tabIndex={0}
      aria-activedescendant={shown ? `${id}-${selected}` : undefined}
      onKeyDown={onKeyDown}
    >
      <div role="presentation" style={{ position: "relative", height: count * rowHeight }}>
        {items.map(({ index }) => (
          <div
            key={rowKey?.(index) ?? index}
            id={`${id}-${index}`}
            className="list-item"
            role={onSelect ? "option" : "listitem"}
            aria-selected={onSelect && index === selected}
            aria-posinset={index + 1}
            aria-setsize={count}
            style={{ height: rowHeight, top: index * rowHeight }}
            onClick={onSelect && (() => onSelect(index))}
            onDoubleClick={onOpen && (() => onOpen(index))}
          >
            {row(index)}
          </div>
        ))}
      </div>
    </div>
  );
}

/** The rows to fetch for a list, from `from` up to `to`. They are whole pages, so scrolling a little asks for nothing. */
export function usePages(size: number) {
  const [from, setFrom] = useState(0);
  const [to, setTo] = useState(size);
  const onRange = useCallback(
    (first: number, last: number) => {
      setFrom(first - (first % size));
      setTo(last - (last % size) + size);
    },
    [size],
  );
  return { from, to, onRange };
}
