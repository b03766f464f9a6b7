/** From the address that an owner pasted to what can be shown on another site. */

const FILE_ENDING = /\.(mp4|m4v|mov|webm|ogv|ogg|m3u8|mp3|m4a|wav)$/i;

/**
 * @param {string} address
 * @returns {{kind: "file" | "youtube" | "vimeo" | "page", src: string} | undefined}
 */
export function locateMedia(address) {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) return;
  const { hostname, pathname, searchParams, href } = new URL(address);
  const site = hostname.replace(/^(www|m)\./, "");
  const [first, second] = pathname.split("/").filter(Boolean);
  if (FILE_ENDING.test(pathname)) return { kind: "file", src: href };

  if (["youtube.com", "youtube-nocookie.com", "youtu.be"].includes(site)) {
    const id = searchParams.get("v") ?? second ?? first;
    const query = new URLSearchParams({
      enablejsapi: "1",
      playsinline: "1",
      origin: location.origin,
    });
    const channel = searchParams.get("channel");
    if (channel) query.set("channel", channel);
    return { kind: "youtube", src: `https://www.youtube-nocookie.com/embed/${id}?${query}` };
  }
  if (site == "player.vimeo.com") return { kind: "vimeo", src: href };
  if (site == "vimeo.com" && /^\d+$/.test(first)) {
    // The second part of an unlisted video's address is its key.
    const key = second ? `&h=${second}` : "";
    return { kind: "vimeo", src: `https://player.vimeo.com/video/${first}?dnt=1${key}` };
  }
  return { kind: "page", src: href };
}
