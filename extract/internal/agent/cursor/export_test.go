package cursor

var ParseTime = parseTime
