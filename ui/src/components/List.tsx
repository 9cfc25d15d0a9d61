// A list of any length that draws only the rows in view.

import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useId, useRef, useState } from "react";
import { flushSync } from "react-dom";

/** Rows drawn beyond each edge of the view. */
const SPARE = 6;

interface Props {
  label: string;
  count: number;
  /** The contents of one row, laid out as a flex row. */
  row: (index: number) => ReactNode;
  rowHeight?: number;
  selected?: number | null;
  /** The row to keep in view; by default the selected one. */
  follow?: number;
  /** With this, clicks and the arrow keys select rows. Without it, rows may hold controls of their own. */
  onSelect?: (index: number) => void;
  /** Enter, or a double click. */
  onOpen?: (index: number) => void;
  /** The first and last rows in view, for loading pages. */
  onRange?: (first: number, last: number) => void;
  /** Keeps a row's state with it when rows move. */
  rowKey?: (index: number) => string | number;
}

/** Rows have one height, so this is arithmetic. A virtualising library measures, and forces a layout on each render. */
function useRowsInView(rowHeight: number, followed: number) {
  const scroller = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const [rows, setRows] = useState(Math.ceil(innerHeight / rowHeight));
  const measure = useCallback(() => {
    if (!scroller.current?.clientHeight) return;
    setTop(Math.floor(scroller.current.scrollTop / rowHeight));
    setRows(Math.ceil(scroller.current.clientHeight / rowHeight));
  }, [rowHeight]);
  useEffect(() => {
    const observer = new ResizeObserver(measure);
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, [measure]);
  useEffect(() => {
    const [box, place] = [scroller.current, followed * rowHeight];
    if (!box || followed < 0) return;
    box.scrollTop = Math.min(place, Math.max(box.scrollTop, place + rowHeight - box.clientHeight));
    measure();
  }, [followed, rowHeight, measure]);
  return { scroller, top, rows, onScroll: () => flushSync(measure) };
}

export function List(props: Props) {
  const { label, count, row, rowHeight = 26, selected, follow, onSelect, onOpen, onRange, rowKey } = props;
  const id = useId();
  const { scroller, top, rows, onScroll } = useRowsInView(rowHeight, follow ?? selected ?? -1);
  const first = Math.max(0, Math.min(top, count - rows) - SPARE);
  const last = Math.max(0, Math.min(count - 1, top + rows + SPARE));
  const drawn = Array.from({ length: count && last - first + 1 }, (_, index) => first + index);
  useEffect(() => onRange?.(first, last), [onRange, first, last]);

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
      onScroll={onScroll}
    >
      <div role="presentation" style={{ position: "relative", height: count * rowHeight }}>
        {drawn.map((index) => (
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
