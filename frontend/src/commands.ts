// Made by scripts/references.py. Change the commands, and run it.

export interface Commands {
  /** Give how much may come with a message. */
  attachment_limits: {
    given: Record<string, never>;
    item: AttachmentLimits;
  };
  /** Stop the download of a model. She keeps the one that she has. */
  cancel_download: {
    given: Record<string, never>;
    item: null;
  };
  /** Save settings. Each value is text, as in a variable, and an empty one means the default. */
  change_settings: {
    given: { changes: Record<string, string>; agreed?: boolean };
    item: Question | null;
  };
  /** Add a character from a card or a persona file, given as base64. */
  character_add: {
    given: { content: string; filename?: string; force?: boolean };
    item: AddedCharacter;
  };
  /** Begin a character from a name and some words on who she is. */
  character_new: {
    given: { name: string; description?: string };
    item: AddedCharacter;
  };
  /** Give a small copy of her card's picture as a data URL, if she has one. */
  character_picture: {
    given: { name: string };
    item: string | null;
  };
  /** Erase a character: what she was told, her chats, her mind and her files. */
  character_remove: {
    given: { name: string; agreed?: boolean };
    item: string | Question;
  };
  /** Have these characters, and no others, recall what any of them was told. */
  character_share: {
    given: { names: Array<string> };
    item: null;
  };
  /** Make a character the default one. */
  character_use: {
    given: { name: string };
    item: null;
  };
  /** List the characters. */
  characters: {
    given: Record<string, never>;
    item: Character;
  };
  /** Erase a chat, and what came of it. */
  chat_delete: {
    given: { chat: string; agreed?: boolean };
    item: Question | string;
  };
  /** Have the embedded model read what is typed and not yet sent. */
  chat_draft: {
    given: { chat: string; text: string };
    item: null;
  };
  /** Give a chat as a file. */
  chat_export: {
    given: { chat: string; format?: "markdown" | "json" | "sillytavern" };
    item: ChatFile;
  };
  /** Give the last page, and then each new event. After an erasure, the page is given anew. */
  chat_feed: {
    given: { chat?: string | null; character?: string | null };
    item: TalkOpening | LogEvent;
  };
  /** Begin a chat. The same id is the same chat. */
  chat_new: {
    given: { id: string; character?: string | null; title?: string; story?: boolean };
    item: ChatInfo;
  };
  /** Open a chat by its id or title, or begin one with that title. */
  chat_open: {
    given: { chat?: string | null; character?: string | null; story?: boolean };
    item: ChatInfo;
  };
  /** Give a chat's last page, or the page before another. */
  chat_page: {
    given: { chat?: string | null; before?: [number, number] | null };
    item: TalkPage;
  };
  /** Give a chat another title. */
  chat_rename: {
    given: { chat: string; title: string };
    item: ChatInfo;
  };
  /** Find chats by their titles, and by what was said in them. */
  chat_search: {
    given: { words: string; character?: string | null };
    item: ChatFound;
  };
  /** Send a message and say whether it is new, or run a slash command and give its answer. */
  chat_send: {
    given: { id: string; text: string; agreed?: boolean; attachments?: Array<Upload> | null; chat?: string | null; character?: string | null };
    item: boolean | string | Question;
  };
  /** Mark replies as delivered, and name those that were not yet. */
  chat_shown: {
    given: { reply_ids: Array<string> };
    item: string;
  };
  /** Stop the replies to these messages, or their further takes. */
  chat_stop: {
    given: { message_ids: Array<string> };
    item: number;
  };
  /** List the chats, with the one that was last spoken in first. */
  chats: {
    given: { character?: string | null; limit?: number | null };
    item: ChatInfo;
  };
  /** Give anyone's fact its right value. */
  correct_fact: {
    given: { id: string; text: string };
    item: string;
  };
  /** Carry out a plan, and wait until no file holds what it names. */
  erase: {
    given: { erasure: Erasure };
    item: Erased;
  };
  /** Give an event, with its causes and its effects. */
  event_links: {
    given: { id: string };
    item: EventLinks;
  };
  /** List someone's facts, or else the owner's, newest first. */
  fact_page: {
    given: { only?: MemoryFilter; before?: number | null };
    item: NumberedPage;
  };
  /** Give the recovery key, but only while the home is empty. */
  first_recovery_key: {
    given: Record<string, never>;
    item: string;
  };
  /** Draw the running dataflow, as Mermaid. */
  flows: {
    given: Record<string, never>;
    item: string;
  };
  /** Say whether a character has a body of her own. The goblin is the first one's. */
  has_body: {
    given: { character?: string | null };
    item: boolean;
  };
  /** Say whether the owner has set a PIN. */
  has_pin: {
    given: Record<string, never>;
    item: boolean;
  };
  /** Give the condition of each part. */
  health: {
    given: Record<string, never>;
    item: Record<string, string>;
  };
  /** List the profiles, and who else has stated an age under 18. */
  household: {
    given: Record<string, never>;
    item: Member;
  };
  /** List the imports, the latest first. */
  imports: {
    given: Record<string, never>;
    item: ImportRecord;
  };
  /** Give her mood and each of her relationships, over some days. 0 means all time. */
  inner_series: {
    given: { days: number; character?: string | null };
    item: Series;
  };
  /** Say whether she waits for a newcomer to choose her model. */
  is_first_run: {
    given: Record<string, never>;
    item: boolean;
  };
  /** Count the events of each durable topic. */
  kept_topics: {
    given: Record<string, never>;
    item: KeptTopic;
  };
  /** Wait until she has read an import, or the last one, and say what she learned. */
  learned_from_import: {
    given: { import_id?: string | null };
    item: Learned;
  };
  /** End the kid mode that someone got by stating an age under 18. */
  lift_kid_mode: {
    given: { name: string };
    item: null;
  };
  /** Add a lorebook, or the one in a card, to a character. The file is given as base64. */
  lore_import: {
    given: { content: string; filename?: string; character?: string | null; force?: boolean };
    item: AddedLore;
  };
  /** List messages and summaries, newest first. */
  memory_page: {
    given: { pinned: boolean; only?: MemoryFilter; before?: [number, number] | null };
    item: MemoryPage;
  };
  /** List the people whom she knows. */
  memory_people: {
    given: Record<string, never>;
    item: Person;
  };
  /** Search by keyword and meaning. `before` is how many better hits to pass over. */
  memory_search: {
    given: { query: string; pinned?: boolean; only?: MemoryFilter; before?: number };
    item: NumberedPage;
  };
  /** Give the talk around a message, or that a fact or a summary came from. */
  memory_surroundings: {
    given: { id: string };
    item: TalkLine;
  };
  /** Erase a message, and what came of it. */
  message_delete: {
    given: { message_id: string; agreed?: boolean };
    item: Question | string;
  };
  /** Replace the last message of a chat, or begin a branch from an earlier one. */
  message_edit: {
    given: { message_id: string; id: string; text: string };
    item: EditedMessage;
  };
  /** List the models that she can run herself, and how each suits this machine. */
  model_choices: {
    given: Record<string, never>;
    item: ModelChoices;
  };
  /** Say which model she runs on, or how far it is. */
  model_state: {
    given: Record<string, never>;
    item: ModelState;
  };
  /** List her last private reflections. */
  monologue: {
    given: { limit: number; character?: string | null };
    item: Thought;
  };
  /** List the last patches that she has written to her source. */
  patches: {
    given: Record<string, never>;
    item: Patch;
  };
  /** Say what is wrong with a persona's text, or how her prompts would begin. It saves nothing. */
  persona_check: {
    given: { text: string; character?: string | null };
    item: PersonaPreview;
  };
  /** Show the changes between two versions, or since one. */
  persona_diff: {
    given: { old: string; new?: string | null; character?: string | null };
    item: string;
  };
  /** Give the persona file and its versions, newest first. */
  persona_history: {
    given: { character?: string | null };
    item: PersonaVersions;
  };
  /** Bring back a version, and say whether that changed anything. */
  persona_rollback: {
    given: { revision: string; character?: string | null };
    item: boolean;
  };
  /** Make a sound text her persona, and say whether that changed anything. */
  persona_save: {
    given: { text: string; character?: string | null; based_on?: string | null };
    item: boolean;
  };
  /** Mark a message as important, or take the mark off. */
  pin: {
    given: { message_id: string; pinned: boolean };
    item: null;
  };
  /** Show what would go for some words, for a person, or for those words of theirs. */
  plan_erasure: {
    given: { text: string | null; user: string | null };
    item: ErasurePlan;
  };
  /** Show what would go with one fact, message or summary. */
  plan_forgetting: {
    given: { id: string; is_fact: boolean };
    item: ErasurePlan;
  };
  /** Give her inner life now. Each of a belief's arguments comes with the words that made it. */
  portrait: {
    given: { character?: string | null };
    item: Portrait;
  };
  /** Give each topic's rate over the next second, and its lag then. */
  pulse: {
    given: Record<string, never>;
    item: Pulse;
  };
  /** Count the reminders that have rung, and wait for one of your chats to be looked at. */
  reminders_waiting: {
    given: Record<string, never>;
    item: number;
  };
  /** Remove a profile, and any kid mode with it. */
  remove_profile: {
    given: { name: string };
    item: null;
  };
  /** List what she remembered for a reply. What has since been erased is left out. */
  reply_memories: {
    given: { reply_id: string };
    item: ReplyMemories;
  };
  /** Make the report, as one page of HTML. */
  report: {
    given: Record<string, never>;
    item: string;
  };
  /** Start her again with the saved settings, and say when she last started. */
  restart: {
    given: Record<string, never>;
    item: number;
  };
  /** Save the console's form. The first child needs a new PIN, and no saving ends kid mode. */
  save_profile: {
    given: { name: string; child: boolean; discord: Array<string>; new_pin?: string };
    item: Member;
  };
  /** Stop a sense at once, or both. */
  sense_off: {
    given: { sense?: "camera" | "screen" | null };
    item: null;
  };
  /** Switch a sense on, for a browser or another machine to send. */
  sense_on: {
    given: { sense: "camera" | "screen" };
    item: null;
  };
  /** Show whether each sense is on and live. */
  senses: {
    given: Record<string, never>;
    item: SenseState;
  };
  /** List the chat models of an OpenAI-compatible server. With no address, of her present one. */
  server_models: {
    given: { address: string; api_key: string };
    item: string;
  };
  /** List the settings, without their secrets. */
  settings: {
    given: Record<string, never>;
    item: SettingsSection;
  };
  /** Put exactly that code to use. */
  skill_approve: {
    given: { name: string; hash: string };
    item: null;
  };
  /** Drop a proposal. Given a hash, only the proposal that has it. */
  skill_reject: {
    given: { name: string; hash?: string | null };
    item: null;
  };
  /** Go back to the version before, and give its hash. */
  skill_rollback: {
    given: { name: string; hash?: string | null };
    item: string | null;
  };
  /** Switch a skill on or off. */
  skill_switch: {
    given: { name: string; on: boolean };
    item: null;
  };
  /** List the approved skills. */
  skills: {
    given: Record<string, never>;
    item: ListedSkill;
  };
  /** Give the audit trail, oldest first. */
  skills_log: {
    given: Record<string, never>;
    item: AuditStep;
  };
  /** List the proposals that await approval. */
  skills_pending: {
    given: Record<string, never>;
    item: Proposal;
  };
  /** Give the level that she has unlocked for what she writes herself. */
  skills_unlocked: {
    given: Record<string, never>;
    item: number;
  };
  /** List the commands that can be typed in the console's chat. */
  slash_commands: {
    given: Record<string, never>;
    item: SlashCommand;
  };
  /** Say when she last started. */
  started_at: {
    given: Record<string, never>;
    item: number;
  };
  /** Make a take the one that counts. */
  take_choose: {
    given: { reply_id: string };
    item: null;
  };
  /** Have her go on from where a take ends, as a new take, and give its id. */
  take_continue: {
    given: { reply_id: string; id: string };
    item: string;
  };
  /** Write a take of her reply yourself, and give its id. */
  take_edit: {
    given: { reply_id: string; id: string; text: string };
    item: string;
  };
  /** Have her write another take, and give its id. */
  take_retry: {
    given: { reply_id: string; id: string };
    item: string;
  };
  /** List the takes of a reply that have words, oldest first, and say which counts. */
  takes: {
    given: { reply_id: string };
    item: Takes;
  };
  /** List a topic's events, newest first. */
  topic_page: {
    given: { topic: string; before?: Record<string, number> | null };
    item: TopicPage;
  };
  /** Load the model that the settings name, or try its server again. */
  try_model: {
    given: Record<string, never>;
    item: null;
  };
  /** Erase what an import added and what came of it, and take back the links that it made. */
  undo_import: {
    given: { import_id: string };
    item: Undone;
  };
  /** Give the size in bytes of the largest export that the console may upload. */
  upload_limit: {
    given: Record<string, never>;
    item: number;
  };
  /** Switch to a model of the catalogue, once it is downloaded. */
  use_model: {
    given: { name: string };
    item: null;
  };
  /** Switch to a server's model, if that server answers. */
  use_server: {
    given: { address: string; api_key: string; model: string };
    item: null;
  };
  /** Explain a reply, the reply to a message, or the last reply. */
  why: {
    given: { event_id: string | null; prompt?: boolean };
    item: Explanation;
  };
}

export interface AddedCharacter {
  id: string;
  name: string;
  remarks: Array<string>;
}

export interface AddedLore {
  character: string;
  entries: number;
  remarks: Array<string>;
}

export interface Argument {
  at: string;
  kind: string;
  moved: number;
  text: string | null;
}

export interface AttachmentLimits {
  files: number;
  file_bytes: number;
  message_bytes: number;
  accept: string;
}

export interface AuditStep {
  time: string;
  action: string;
  name: string;
  hash: string;
  author: string;
}

export interface Belief {
  statement: string;
  confidence: number;
  source: string;
  arguments: Array<Argument>;
}

export interface BondLine {
  user: string;
  points: Array<[number, number]>;
}

export interface Character {
  id: string;
  name: string;
  default: boolean;
  first: boolean;
  shares: boolean;
}

export interface ChatFile {
  name: string;
  text: string;
}

export interface ChatFound {
  id: string;
  title: string;
  character: string;
  character_id: string;
  user: string;
  story: boolean;
  messages: number;
  main: boolean;
  imported: boolean;
  parent: string;
  time: string;
  found: string;
  line_id: string;
}

export interface ChatInfo {
  id: string;
  title: string;
  character: string;
  character_id: string;
  user: string;
  story: boolean;
  messages: number;
  main: boolean;
  imported: boolean;
  parent: string;
  time: string;
}

export interface DownloadState {
  model: string;
  headway: Headway | null;
  failure: string | null;
}

export interface EditedMessage {
  conversation: string;
  message_id: string;
  branched: boolean;
}

export interface Erased {
  unreached: Array<string>;
}

export interface Erasure {
  ids: Array<string>;
  expired?: boolean;
  answered?: Array<string>;
  outlived?: Array<string>;
  successors?: Array<string>;
  likenesses?: Array<string>;
}

export interface ErasurePlan {
  erasure: Erasure;
  counts: Record<string, number>;
  summary: string;
  preview: string;
}

export interface EventLinks {
  event: LogEvent;
  topic: string;
  causes: Array<LogEvent>;
  causes_gone: number;
  effects: Array<LogEvent>;
}

export interface Explanation {
  time: string;
  conversation: string;
  text: string;
  outcome: string;
  reason: string;
  occasion: string;
  model: string;
  messages: Array<Heard>;
  feeling: Feeling | null;
  recalled: Array<RecalledMemory>;
  steps: Array<Record<string, unknown>>;
  milliseconds: Record<string, number>;
  prompt_tokens: number;
  reply_tokens: number;
}

export interface Feeling {
  valence?: number | null;
  arousal?: number | null;
  label?: string | null;
  closeness?: number | null;
}

export interface Headway {
  label: string;
  done: number;
  total: number;
}

export interface Heard {
  user: string;
  text: string;
  sentiment: number | null;
  emotions: Array<string>;
  facts: Array<string>;
}

export interface ImportRecord {
  id: string;
  time: string;
  sources: Array<string>;
  messages: number;
  conversations: number;
  since: string | null;
  until: string | null;
  people: Array<string>;
  people_count: number;
  has_owner: boolean;
  linked: Array<string>;
}

export interface KeptTopic {
  topic: string;
  events: number;
}

export interface Learned {
  id: string;
  time: string;
  sources: Array<string>;
  messages: number;
  conversations: number;
  since: string | null;
  until: string | null;
  people: Array<string>;
  people_count: number;
  has_owner: boolean;
  linked: Array<string>;
  facts: Array<string>;
  fact_count: number;
}

export interface ListedSkill {
  name: string;
  state: "on" | "off" | "changed";
  level: number;
  version: number;
  hash: string;
  author: string;
  description: string;
  command: string | null;
  source: string;
}

export interface LogEvent {
  id: string;
  type: string;
  version: number;
  time: string;
  key: string;
  caused_by: Array<string>;
  data: Record<string, unknown>;
}

export interface Member {
  name: string;
  profile: boolean;
  child: boolean;
  kid_mode: boolean;
  accounts: Array<string>;
  rooms: Array<string>;
}

export interface MemoryEntry {
  id: string;
  kind: "message" | "fact" | "summary";
  text: string;
  time: string;
  user?: string;
  conversation?: string;
  pinned?: number;
  until?: string | null;
  successor?: string | null;
}

export interface MemoryFilter {
  kind?: "message" | "fact" | "summary" | null;
  person?: string | null;
  character?: string | null;
  since?: string | null;
  until?: string | null;
}

export interface MemoryPage {
  entries: Array<MemoryEntry>;
  next: [number, number] | null;
}

export interface ModelChoices {
  offers: Array<OfferedModel>;
  memory_bytes: number;
  cores: number;
}

export interface ModelState {
  server: string | null;
  is_chosen: boolean;
  variable: string | null;
  readiness: Readiness;
  download: DownloadState | null;
  restarting: boolean;
  is_awake: boolean;
}

export interface Mood {
  valence: number;
  arousal: number;
  label: string;
}

export interface NumberedPage {
  entries: Array<MemoryEntry>;
  next: number | null;
}

export interface OfferedModel {
  name: string;
  about: string;
  download_bytes: number;
  memory_bytes: number;
  cached: boolean;
  recommended: boolean;
  fits: boolean;
}

export interface Opinion {
  topic: string;
  sentiment: number;
  count: number;
  reason: string | null;
}

export interface Patch {
  file: string;
  name: string;
  diff: string;
}

export interface Person {
  person: string;
  name: string;
}

export interface PersonaPreview {
  error: string | null;
  name: string;
  greeting: string;
  prompt: Array<Record<string, string>>;
}

export interface PersonaVersion {
  id: string;
  time: string;
  message: string;
  current: boolean;
  in_use: boolean;
}

export interface PersonaVersions {
  file: string;
  text: string;
  digest: string;
  trouble: string | null;
  kept: boolean;
  versions: Array<PersonaVersion>;
}

export interface Portrait {
  systems: Array<string>;
  mood: Mood | null;
  self: SelfImage | null;
  relationships: Array<Relationship>;
  opinions: Array<Opinion>;
  beliefs: Array<Belief>;
}

export interface Proposal {
  name: string;
  hash: string;
  level: number;
  diff: string;
  passed: boolean;
  problems: Array<string>;
  results: Array<string>;
  author?: string;
}

export interface Pulse {
  topic: string;
  rate: number;
  lag: number;
}

export interface Question {
  question: string;
  button?: string;
  preview?: string;
}

export interface Readiness {
  name: string | null;
  headway: Headway | null;
  trouble: string | null;
}

export interface RecalledMemory {
  score: number;
  kind: string;
  text: string;
  time: string | null;
}

export interface Relationship {
  user: string;
  score: number;
  level: string;
  exchanges: number;
}

export interface ReplyMemories {
  recalled: Array<MemoryEntry>;
  profile: Array<MemoryEntry>;
}

export interface SelfImage {
  description: string;
}

export interface SenseState {
  sense: "camera" | "screen";
  on: boolean;
  here: boolean;
  live: boolean;
  trouble: string | null;
}

export interface Series {
  mood: Array<[number, number, number]>;
  relationships: Array<BondLine>;
}

export interface Setting {
  name: string;
  title: string;
  help: string;
  control: "text" | "list" | "integer" | "number" | "switch" | "choice" | "secret";
  value: string;
  default: string;
  choices: Array<string>;
  least: number | null;
  most: number | null;
  locked: string | null;
  variable: string | null;
  waiting: boolean;
}

export interface SettingsSection {
  name: string;
  title: string;
  help: string;
  settings: Array<Setting>;
}

export interface SlashCommand {
  name: string;
  help: string;
  options: Array<SlashOption>;
}

export interface SlashOption {
  name: string;
  required: boolean;
  choices: Array<string>;
}

export interface Takes {
  takes: Array<LogEvent>;
  counts: string;
}

export interface TalkLine {
  id: string;
  user: string;
  text: string;
  time: string;
  is_source: boolean;
}

export interface TalkOpening {
  events: Array<LogEvent>;
  counting: Array<string>;
  next: [number, number] | null;
  type: "opening";
  chat: ChatInfo;
  name: string;
  owed: Array<string>;
  pending: Array<LogEvent>;
  erased: number;
}

export interface TalkPage {
  events: Array<LogEvent>;
  counting: Array<string>;
  next: [number, number] | null;
}

export interface Thought {
  time: string;
  conversation: string;
  text: string;
  went: string;
  focus: string;
  goal: string;
}

export interface TopicPage {
  events: Array<LogEvent>;
  older: Record<string, number> | null;
}

export interface Undone {
  counts: Record<string, number>;
  summary: string;
  unreached: Array<string>;
}

export interface Upload {
  name: string;
  content: string;
}
