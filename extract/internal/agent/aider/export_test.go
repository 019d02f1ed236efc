package aider

const HistoryFile = historyFile
