package transcript

const EditLimit = editLimit
const MessageLimit = messageLimit
const OutputLimit = outputLimit

var Cleaner = (*Session).cleaner
