package cue

func german() language {
	return language{
		Explains: `weil|ursache|grund|denn|deshalb|daher|stattdessen|das problem|der fehler|behoben|liegt an|lag an|liegt daran|lag daran|nicht mehr`,
		Intends:  `^ich werde|^lass mich|^ich schaue|^ich prüfe`,
		Reverses: `entfernt|zurückgenommen|rückgängig gemacht|ausgebaut|deaktiviert|abgeschaltet|verworfen|wieder eingebaut`,
		Retracts: `ich lag falsch|mein fehler|ich habe mich geirrt|^korrektur|die eigentliche ursache|die wahre ursache|^du hast recht|^sie haben recht`,
		Objects:  `^nein|^falsch|das stimmt nicht|das ist falsch|rückgängig|funktioniert immer noch nicht|geht immer noch nicht`,
		Negates:  `nicht|wenn|falls|würde|könnte|sollte`,
	}
}
