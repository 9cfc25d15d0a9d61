// A hasty user, who clicks, types and picks commands at random. It never trusts a library, so no command is run.

import type { App } from "./app.mts";

const words = ["", " ", "0", "-1", "7", "1/3", "1e9", "99999999999999999999", "2030-02-30", "2031-05-06", "unknown"];
const phrases = ["true", "new_name", "a b", "é漢😀", "<b>x</b>", '"', "not ", "x = ", "[", "\n", "out.json", "# ?"];
const keys = ["Enter", "Escape", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Home", "End", " ", "Backspace"];

export interface Wandering {
  /** Uncaught errors, faults of a view or a command, and values that were shown without being put into words. */
  faults: string[];
  /** The last moves, oldest first. */
  trail: string[];
}

/** A seed fixes the dice, but not the pace of the window's answers, so a failure also gives the moves that led to it. */
export function wander(app: App, seed: number, moves: number): Promise<Wandering> {
  const body = `return (async ([state, moves, texts, keys]) => {
    const dice = (sides) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * sides);
    const any = (items) => items[dice(items.length)];
    const pause = (time) => new Promise((done) => setTimeout(done, time));
    const [faults, trail, stop] = [[], [], new AbortController()];
    for (const type of ["error", "unhandledrejection"])
      addEventListener(type, (event) => faults.push(event.message ?? event.reason?.message), { signal: stop.signal });

    const name = (element) => (element.ariaLabel ?? (element.textContent || element.title)).slice(0, 60);
    // These leave the page, or let a library's commands run.
    const shunned = /^(Browse|Open…|Quit|Trust)/;
    const usable = (css) => [...([...document.querySelectorAll("dialog[open]")].at(-1) ?? document).querySelectorAll(css)]
      .filter((element) => element.getClientRects().length && !element.disabled && !shunned.test(name(element)));
    const press = (key, more) => document.activeElement
      .dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true, ...more }));
    const onOne = (verb, css, act) => () => {
      const element = any(usable(css));
      if (element) trail.push([verb, name(element), act(element)].join(" "));
    };

    const click = onOne("click", "button, [role=option], summary, [type=radio], [type=checkbox]", (it) => void (it.focus(), it.click()));
    const type = onOne("type in", "input:not([type]), [type=text], [type=search], [type=number], textarea", (field) => {
      const text = dice(3) ? any(texts) : any(document.body.textContent.match(/[a-z]+_\\w+/g) ?? texts);
      field.focus(), field.select(), document.execCommand("insertText", false, text);
      if (dice(2)) press("Enter") && field.form && usable("[type=submit]")[0]?.click();
      return text;
    });
    const choose = onOne("choose in", "select", (menu) => {
      menu.selectedIndex = dice(menu.length);
      menu.dispatchEvent(new Event("change", { bubbles: true }));
      return menu.value;
    });
    const write = onOne("write on", ".cm-line", (line) => {
      const text = any(texts);
      line.closest(".cm-content").focus(), getSelection().collapse(line, dice(line.childNodes.length + 1));
      document.execCommand("insertText", false, text);
      return text;
    });
    const point = onOne("point at", ".node", (node) => {
      const [{ x, y }, surface] = [node.getBoundingClientRect(), node.closest(".surface")];
      surface.focus(), surface.dispatchEvent(new MouseEvent(any(["click", "dblclick"]), { bubbles: true, clientX: x + 5, clientY: y + 5 }));
    });
    const key = () => {
      const [key, dialog] = [any(keys), document.activeElement.closest("dialog")];
      trail.push("press " + key);
      if (press(key) && key === "Escape") dialog?.dispatchEvent(new Event("cancel", { cancelable: true }));
    };
    const command = async () => {
      press("k", { ctrlKey: true });
      await pause(0);
      onOne("run", ".palette li", (it) => it.click())();
      // No one is quicker than a dialog takes to load.
      await pause(100);
    };
    const undo = () => (trail.push("undo"), press("z", { ctrlKey: true }));

    for (let move = 0; move < moves && faults.length === 0; move++) {
      await any([click, click, click, click, click, command, command, command, type, type, choose, write, point, key, undo])();
      await pause(any([0, 0, 10, 30, 80]));
      const wrong = /.{0,80}(fault in Telos|invalid args|no library is (open|being)|\\[object |\\bundefined\\b|\\bNaN\\b).{0,200}/.exec(document.body.textContent);
      if (wrong) faults.push(wrong[0]);
    }
    stop.abort();
    return { faults, trail: trail.slice(-25) };
  })(arguments)`;
  return app.script(body, seed, moves, [...words, ...phrases], keys);
}
