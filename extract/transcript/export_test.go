package transcript

const EditLimit = editLimit
const MaxPrompt = maxPrompt
const MaxResult = maxResult
const MaxTask = maxTask
const MessageLimit = messageLimit
const OutputLimit = outputLimit

var Cleaner = (*Session).cleaner
