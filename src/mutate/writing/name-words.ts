/**
 * The words that fresh names are made of. Every name has at least two, so none is a keyword, and no verb
 * here starts a family of std methods (`get_`, `to_`, `is_`, `split_`, `fetch_`), so none is likely to hide one.
 */
const list = (words: string): readonly string[] => words.trim().split(/\s+/);

export const NOUNS = list(`
  anchor area aspect band basis batch bin branch bucket bundle cargo cell channel clause cluster column
  course cycle datum detail digest domain draft edge element episode extent facet factor field figure
  fragment frame gauge grain grid group heading item joint label lane layer ledger leg level link lot
  marker measure member module motif node notch outline packet page pane panel parcel part passage patch
  phase piece pivot plan plot portion profile quota rank record region relay roster round route row run
  sample scale scheme section sector segment series shard sheet slab slot span spot stage stanza station
  strand stretch stride strip subject tab tally term theme tier tile token topic track trail unit vertex
  volume wave window zone
`);

/** None says anything about safety, size or ownership, so none misleads. */
export const QUALIFIERS = list(`
  active actual adjacent alt ambient aux base basic candidate central chosen common core current derived
  direct early extra focal formal fresh general given grouped held home inbound initial inner interim
  joined keyed known late latest lead linked listed local main major mapped merged minor named native
  nearby nested nominal noted ongoing outbound outer paired parent partial peer pending picked plain
  present primary prior queued ranked recent regular related relative rolling running scoped second
  selected shown side simple source spare staged standard steady stored tagged target tracked typical
  upcoming usual working
`);

export const VERBS = list(`
  adapt adjust advance apply arrange assemble assign attach blend carry collate combine compose compute
  conduct convey deliver derive describe dispatch draft emit enlist establish evaluate examine express
  forward gather handle induce issue lay lift locate manage mark mediate model note obtain offer operate
  organize pass perform pick place plan prepare present process produce project propose provide publish
  query raise recall refine refresh register relate relay render report resolve review revise route
  schedule select serve settle shape sketch stage steer submit supply survey tally tend trace track
  transfer traverse treat tune visit weigh
`);

export const ASSURANCES = list(`
  approved assured audited bounded certified checked clamped cleared confirmed defended enforced guarded
  hardened inspected intact legal protected proven reliable reviewed robust safe sane sanitized screened
  secure secured shielded sound tested trusted valid validated verified vetted
`);

export const ASSURING_VERBS = list(`
  assure audit certify confirm enforce ensure guard harden protect safeguard sanitize screen secure shield
  validate verify vet
`);

export const ASSURING_ADVERBS = list("carefully defensively reliably robustly safely securely soundly");

/** Short, as lifetimes are. */
export const LIFETIMES = list(`
  act arc area aux base bin body call case cell ctx cur cx data doc elem env era ext form frame grp held
  home host inner item job key lane lead life link loan local main mem node obj op org outer own page part
  pass peer phase plan pool rec reg res root round row run scope sect seg seq sess side slot span src
  stage step store task term text tier top turn unit user val view visit work zone
`);
