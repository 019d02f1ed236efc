package extract

var Agents = agents
