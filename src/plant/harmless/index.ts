// Gives both twins the same edits that change nothing, so that a difference from the release is no answer.
//
// checks/      edits that move or remove the text of a check, one file for each, whose example is its test
// lookalikes/  edits that look like a kind of fault
// twins.ts chooses the functions, and lockstep.ts edits one of them in both twins.

export { addHarmlessEdits } from "./twins.ts";
