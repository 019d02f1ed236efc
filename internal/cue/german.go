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

func germanLessons() language {
	return language{
		Lasts: `ab jetzt|ab sofort|von nun an|in zukunft|künftig|zukünftig|grundsätzlich|^merk dir|^merke dir|wir verwenden immer|wir nutzen immer|wir verwenden nie|wir nutzen nie|
			in diesem projekt immer|in diesem projekt nie*|in diesem repo immer|in diesem repo nie*`,
		Always:     `^immer|^nie|^niemals|^verwende immer|^nutze immer|^benutze immer|^verwende nie*|^nutze nie*|^benutze nie*|bitte immer|bitte nie|bitte niemals`,
		Habit:      `immer|nie|niemals|stets|ausschließlich`,
		Binds:      `muss immer|müssen immer|darf nie*|dürfen nie*|darf nicht|dürfen nicht|darf kein*|soll immer|soll nie|sollen immer|sollen nie`,
		Everywhere: `überall|in diesem projekt|in diesem repo*`,
		Passing:    `heute|diesmal|dieses mal|erstmal|erst mal|vorerst|im moment|momentan|aktuell|vorübergehend|noch nicht|immer noch|immer wieder`,
		Quotes:     `schreibt|schrieb|sagt|steht|zitat|nachricht|kommentar|übersetze`,
		Points:     `das so|sowas|so etwas|damit|davon|dort`,
		Follows:    `^dies*|^deshalb|^daher|^dadurch|^sonst|^aber|^ohne|^also|^es`,
		Speaks:     `ich|mich|dich|dein*`,
		Hedges:     `vielleicht|vermutlich|wahrscheinlich|eventuell|scheint|könnte|sollte`,
		Behaves:    `erfordert|verlangt|ignoriert|überschreibt|hat vorrang|standardmäßig|automatisch|funktioniert nur|nur verfügbar`,
		Limits:     `unterstützt kein*|unterstützt nicht|kann nicht|kann kein*|kennt kein*|funktioniert nicht`,
		Ruins:      `schlägt fehl|fehlschl*|scheiter*|bricht|absturz|stürzt|hängt|verlier*|verloren|kaputt|falsch*|stillschweigend|endlos*|fehler`,
		Reasons:    `weil|denn|sonst|deshalb|daher|sodass|so dass|, da|führt zu|führte zu`,
		Diagnoses:  `ursache|lag daran|liegt daran|das problem war|das problem ist`,
		Chooses:    `statt|anstatt|anstelle`,
		Insists:    `bewusst|absichtlich|entschieden`,
	}
}
