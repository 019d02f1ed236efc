package words

import (
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

func termsOf(words []Word) string {
	var terms []string
	for _, w := range words {
		terms = append(terms, w.Terms()...)
	}
	return strings.Join(terms, " ")
}

func TestOf(t *testing.T) {
	for text, want := range map[string]string{
		"parseHTTPConfig":          "parsehttpconfig pars http config",
		"foo_bar os.ReadFile()":    "foo_bar foo bar os.readfile os read file",
		"see cmd/shop/main.go.":    "see cmd/shop/main.go main.go cmd shop main go",
		"it has no --no-stat flag": "no --no-stat no stat flag",
		"don't use the linters":    "not use lint",
		"can't, won’t, DIDN'T.":    "not not not",
		"we're sure it'll 'pass'":  "sure pass",
		"let's read the job's log": "read job log",
		"die war bin man dir os":   "die war bin man dir os",
		"todo comment MIT du ci":   "todo comment mit du ci",
		"sendWieFoo":               "sendwiefoo send wie foo",
		"-- ... -@ \xff":           "",
		"测试失败":                     "测试 测 试 试失 试 失 失败 失 败",
		"请问我们应该怎么清理缓存？":            "清理 清 理 理缓 理 缓 缓存 缓 存",
		"日志的格式是什么":                 "日志 日 志 格式 格 式",
		"请求不存在":                    "请求 请 求 求不 求 不 不存 不 存 存在 存 在",
		"用pnpm安装":                  "用 pnpm 安装 安 装",
		"なぜ設定を消したのですか":             "設定 設 定 消",
		"ログとテスト":                   "ログ テスト テス スト",
		"왜 API를 어떻게 배포하나요":         "api 배포",
		"почему это не из-за кеша": "не кеш",
		"Warum ist der Port zu?":   "port",
		"Pourquoi est-ce l'index":  "index",
		"¿Dónde está nuestro log?": "log",
	} {
		if got := termsOf(Of(text)); got != want {
			t.Errorf("Of(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestFormsOfAWordShareTheirParts(t *testing.T) {
	for _, family := range []string{
		"run ran running", "build built", "freeze froze frozen", "choose chose", "write wrote written", "break broke broken", "keep kept",
		"add added adds", "try tried", "token tokens", "flatten flattened", "not cannot didn't doesnt",
		"Migration Migrationen", "Gebühr Gebühren GEBÜHREN " + norm.NFD.String("Gebühren"), "Vertrag Verträge Verträgen", "Datei Dateien",
		"Tabelle Tabellen", "Sperre sperren sperrt gesperrt gesperrten", "ändern ändert geändert Änderung Änderungen", "Größe Grösse",
		"speichern gespeichert", "löschen gelöscht", "prüfen geprüft Prüfung", "ausführen ausgeführt", "testen getestet Tests",
		"Benutzer Benutzern", "Regel Regeln", "konfigurieren konfiguriert", "generieren generiert",
		"миграция миграции миграцию", "запустить запускаются запуск", "отчёт отчет отчёты", "настройка настроек", "журнал журналы",
		"donnée données", "requête requetes", "œuvre oeuvres", "migración migraciones", "archivo archivos",
		"api ＡＰＩ", "サーバー サーバ ｻｰﾊﾞｰ " + norm.NFD.String("サーバー"), "書く 書けば 書きます",
		"배포 배포를 배포는 배포합니다 " + norm.NFD.String("배포"), "결과 결과가 결과를",
	} {
		forms := strings.Fields(family)
		for _, form := range forms {
			got, want := Of(form), Of(forms[0])
			if len(got) != 1 || len(want) != 1 || strings.Join(got[0].Parts, " ") != strings.Join(want[0].Parts, " ") {
				t.Errorf("Of(%q) = %q, but Of(%q) = %q", form, got, forms[0], want)
			}
		}
	}
}

func TestDifferentWordsStayApart(t *testing.T) {
	for _, pair := range [][2]string{
		{"listen", "list"}, {"internal", "inter"}, {"modern", "moderate"}, {"harden", "hard"}, {"server", "serve"}, {"screen", "scree"},
		{"перезапуск", "перезапись"},
	} {
		if Stem(pair[0]) == Stem(pair[1]) {
			t.Errorf("%q are both %q", pair, Stem(pair[0]))
		}
	}
}

// covered returns the share of a question's words that a text has, whole or by their parts.
func covered(question []Word, text string) float64 {
	has, sum := Set(text), 0.0
	for _, w := range question {
		credit := 0.0
		for _, part := range w.Parts {
			if has[part] {
				credit += 1 / float64(len(w.Parts))
			}
		}
		for _, whole := range w.Whole {
			if has[whole] {
				credit = 1
			}
		}
		sum += credit
	}
	return sum / float64(len(question))
}

var questions = []struct{ question, answer, unrelated string }{
	{"Why didn't we freeze the clock?", "The clock was not frozen, as the timers hung.", "Why did we drop the cache?"},
	{"请问我们为什么要关闭连接池？", "连接池在测试结束后关闭，否则进程不会退出。", "请问我们为什么要升级编译器？"},
	{"請問這個快取應該怎麼清除？", "部署之後會清除快取。", "請問這個憑證應該怎麼申請？"},
	{"キャッシュはどうやって削除すればいいですか？", "デプロイの後でビルドキャッシュを削除します。", "証明書はどうやって取得すればいいですか？"},
	{"캐시는 어떻게 삭제하나요?", "배포 후에 캐시를 삭제합니다.", "인증서는 어떻게 발급하나요?"},
	{"Почему нам нужно очистить очередь?", "Очереди очистили, потому что задачи зависли.", "Почему нам нужно продлить сертификат?"},
	{"Warum wurden die Konten gesperrt?", "Eine Sperre trifft Konten nach drei Versuchen.", "Warum wurden die Bilder verkleinert?"},
	{"Wie starte ich die Datenbankmigration?", "Zum Starten der Migration der Datenbank dient make.", "Wie baue ich die Suchmaske?"},
	{"Wann läuft die Migration der Datenbank?", "Die Datenbankmigration läuft nachts.", "Wann endet die Wartung?"},
	{"Wo steht die Sicherungsdatei?", "Die Sicherung steht in einer Datei.", "Wo liegt die Lizenz?"},
	{"Pourquoi est-ce que la requête échoue ?", "Sans proxy, les requêtes ont échoué.", "Pourquoi est-ce que la page clignote ?"},
	{"¿Dónde están las migraciones de la tienda?", "Cada migración de la tienda vive en db.", "¿Dónde están las fotos de la boda?"},
}

func TestQuestionsFindTheirAnswers(t *testing.T) {
	for _, c := range questions {
		has := Set(c.answer)
		known := func(term string) bool { return has[term] }
		asked, other := OfQuestion(c.question, known), OfQuestion(c.unrelated, known)
		if got := covered(asked, c.answer); got < 0.99 {
			t.Errorf("%q covers %.2f of %q", c.answer, got, asked)
		}
		if got := covered(other, c.answer); got > 0.2 {
			t.Errorf("%q covers %.2f of %q", c.answer, got, other)
		}
	}
}

func TestOfQuestionKeepsEnglishWords(t *testing.T) {
	for text, want := range map[string]string{
		"why does the war die in bin":   "war die bin",
		"warum gilt die MIT hier":       "gilt mit",
		"warum fehlt die Datei in /bin": "fehlt datei bin",
	} {
		if got := termsOf(OfQuestion(text, func(string) bool { return false })); got != want {
			t.Errorf("OfQuestion(%q) = %q, want %q", text, got, want)
		}
	}
}
