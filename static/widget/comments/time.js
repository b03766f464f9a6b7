/**
 * A unit, its minutes, and how many to count.
 * @type {[Intl.RelativeTimeFormatUnit, number, number][]}
 */
const UNITS = [
  ["minute", 1, 60],
  ["hour", 60, 24],
  ["day", 1440, 30],
];

/**
 * Formatters are slow to make, so each language's are kept.
 * @type {Record<string, [Intl.RelativeTimeFormat, Intl.DateTimeFormat, Intl.DateTimeFormat]>}
 */
const formats = {};

/** Say how long ago a time was or, after a month, its date. @param {HTMLTimeElement} time */
export function showTime(time) {
  const { lang } = time;
  // The reader's own region, such as en-GB, decides the order of day and month.
  const locale = navigator.languages.find((tag) => tag.replace(/-\w\w$/, "") == lang) ?? lang;
  const [relative, short, long] = (formats[lang] ??= [
    new Intl.RelativeTimeFormat(locale, { numeric: "auto" }),
    new Intl.DateTimeFormat(locale, { dateStyle: "medium" }),
    new Intl.DateTimeFormat(locale, { dateStyle: "long", timeStyle: "short" }),
  ]);
  const date = new Date(time.dateTime);
  const minutes = (Date.now() - +date) / 60000;
  const unit = UNITS.find(([, size, most]) => minutes < size * most);
  time.title = long.format(date);
  if (minutes < 1) time.textContent = relative.format(0, "second");
  else if (unit) time.textContent = relative.format(-Math.floor(minutes / unit[1]), unit[0]);
  else time.textContent = short.format(date);
}
