package cue

func frenchLessons() language {
	return language{
		Lasts:      `désormais|dorénavant|à partir de maintenant|à l'avenir`,
		Always:     `^utilise toujours|^utilisez toujours|^n'utilise jamais|^n'utilisez jamais|^ne jamais|^il ne faut jamais|^il faut toujours`,
		Habit:      `toujours|jamais`,
		Everywhere: `dans ce projet|dans ce dépôt|dans ce repo|partout`,
		Passing:    `aujourd'hui|pour l'instant|pour le moment|cette fois|toujours pas`,
		Reasons:    `parce que|parce qu'*|sinon|puisque`,
	}
}
