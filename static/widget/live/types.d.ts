import type { Translate } from "../core/language.js";
import type { Session } from "../core/session.js";

export interface Video {
  id: string;
  site: string;
  title: string;
  state: "scheduled" | "live" | "ended";
  hearts: number;
  media_url: string;
  media_offset: number;
  starts_at: string | null;
  started_at: string | null;
  ended_at: string | null;
  slow_seconds: number;
  members_only: boolean;
  max_length: number;
}

export interface LiveComment {
  id: string;
  user: string;
  user_id: string;
  text: string;
  role?: string;
  badge?: string;
  friend?: boolean;
  /** Left out when 0. */
  revision?: number;
  /** It was removed, and is back. */
  restored?: boolean;
  /** Only on the viewer's own comment, until the stream brings it. */
  status?: "sending" | "held";
}

export interface Frame {
  backlog?: LiveComment[];
  comments?: LiveComment[];
  removed?: string[];
  pinned?: LiveComment | null;
  hearts?: { delta: number; total: number };
  viewers?: number;
  sample?: { shown: number; of: number };
  video?: Partial<Video>;
}

/** What the parts of one element share. `video` is kept up to date in place. */
export interface Context {
  video: Video;
  session: Session;
  root: ShadowRoot;
  signal: AbortSignal;
  language: string;
  t: Translate;
  explain(error: unknown): Promise<string>;
}

/** Reports a player's position, in seconds, whenever it moves. */
export type Clock = (ontime: (seconds: number) => void) => void;
