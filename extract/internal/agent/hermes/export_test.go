package hermes

var Typed = typed
var UsualHome = usualHome
