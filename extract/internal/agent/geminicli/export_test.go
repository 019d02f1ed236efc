package geminicli

var ShellResult = shellResult
