package cue

func spanishLessons() language {
	return language{
		Lasts:      `a partir de ahora|de ahora en adelante|en adelante`,
		Always:     `^siempre|^nunca|^usa siempre|^utiliza siempre|^no uses nunca`,
		Habit:      `siempre|nunca`,
		Everywhere: `en este proyecto|en este repo*|en todas partes`,
		Passing:    `hoy|por ahora|esta vez|todavía`,
		Reasons:    `porque|ya que|de lo contrario`,
	}
}
