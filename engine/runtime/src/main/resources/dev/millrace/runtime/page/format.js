/** Numbers and names as people read them. */

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {number} value */
export const count = (value) => compact.format(value < 10 ? Math.round(value * 10) / 10 : Math.round(value));

/** @param {number} value */
export const rate = (value) => `${count(value)}/s`;

/** @param {number} share */
export const percent = (share) => `${Math.round(share * 100)}%`;

/** @param {number} size */
export function bytes(size) {
  const power = Math.max(0, Math.min(4, Math.floor(Math.log2(size) / 10)));
  const value = size / 1024 ** power;
  return `${value.toFixed(power > 0 && value < 100 ? 1 : 0)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/** @param {number} millis */
export function duration(millis) {
  const seconds = Math.max(0, millis) / 1000;
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 120) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return seconds < 172800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86400)} days`;
}

/** A moment in the viewer's zone. @param {number} time */
export const moment = (time) => d3.timeFormat("%b %-d, %H:%M:%S")(new Date(time));

/** A watermark past this stands for the end of the input. */
export const END_OF_TIME = 9e18;

/** In UTC, which is how a TIMESTAMP column reads. @param {number} watermark */
export function eventTime(watermark) {
  if (watermark === -Infinity) return "none yet";
  if (watermark > END_OF_TIME) return "ended";
  const date = new Date(watermark);
  return Number.isNaN(date.getTime()) ? `${watermark}` : d3.utcFormat("%Y-%m-%d %H:%M:%S")(date);
}

/** An operator's name for a sentence: one that reads or writes a table goes by that table. @param {string} name */
export function brief(name, most = 48) {
  const short = /^(?:Read|Write)\((.+?)(?:: .*)?\)$/s.exec(name)?.[1] ?? name;
  return short.length > most ? `${short.slice(0, most - 1)}…` : short;
}
