package cue

func german() language {
	return language{
		Explains: `weil|ursache|grund|denn|deshalb|daher|stattdessen|das problem|der fehler|behoben|liegt an|liegt am|lag am|lag an|liegt daran|lag daran|nicht mehr`,
		Intends:  `^ich werde|^lass mich|^ich schaue|^ich prüfe`,
		Reverses: `entfernt|zurückgenommen|rückgängig gemacht|ausgebaut|deaktiviert|abgeschaltet|verworfen|wieder eingebaut`,
		Undoes:   `entferne|lösche|deaktiviere|entfernen|löschen|deaktivieren`,
		Retracts: `ich lag falsch|mein fehler|ich habe mich geirrt|^korrektur|die eigentliche ursache|die wahre ursache`,
		Objects:  `^nein|^falsch|das stimmt nicht|das ist falsch|rückgängig|funktioniert immer noch nicht|geht immer noch nicht`,
		Denies:   `nicht|nie|kein*`,
		Supposes: `wenn|falls|würde|könnte|sollte|wird`,
		Concedes: `^du hast recht|^sie haben recht`,

		Offers:   `soll ich|möchtest du|möchten sie|wenn du willst|wenn du möchtest|sag bescheid|lass mich wissen`,
		Omits:    `konnte ich nicht|ich konnte nicht|nicht getestet|nicht geprüft|nicht ausgeführt|ungetestet`,
		Defers:   `^nächster schritt|^nächste schritte|^als nächstes|noch offen|fehlt noch|fehlen noch|muss noch|müssen noch`,
		Directs:  `^immer|^nie|^niemals|bitte immer|bitte nie|ab jetzt|ab sofort|in zukunft|künftig|^denk daran`,
		Forbids:  `^nicht|^bitte nicht|^bitte kein*|^kein*|^hör auf|^stopp|ich meinte|ich sagte`,
		Persists: `immer noch|derselbe fehler|gleicher fehler`,
		Excuses:  `unabhängig von|schon vorher|bereits vorher`,
	}
}
