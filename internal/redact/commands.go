package redact

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A usage says how some programs are given a password without its being called one.
type usage struct {
	programs string // in lower case, parted by commas; a final * stands for any letters
	flags    string // after which it stands; one that ends in * is written in one with it
	// place, if set, picks the password from the words that follow the program.
	place func(words []value) value
}

var usages = []usage{
	{programs: "mysql*,mariadb*,7z,7za,7zz,unrar,rar", flags: "-p* -hp*"},
	{programs: "sshpass,mongo*,cqlsh,cypher-shell,beeline,twine,psexec*,certutil,pscp,evil-winrm,useradd,usermod", flags: "-p -p*"},
	{programs: "docker login,podman login,buildah login,nerdctl login,skopeo login,az login,acr login,oc login,cf login,registry login", flags: "-p -p*"},
	{programs: "sqlcmd,bcp,osql,isql,tsql,mssql-cli,ipmitool,mosquitto_*,zip,unzip", flags: "-P -P*"}, //nolint:misspell // a program's name
	{programs: "redis-cli,valkey-cli", flags: "-a AUTH auth"},
	{programs: "ldap*", flags: "-w -w*"},
	{programs: "snmp*", flags: "-A -X"},
	{programs: "winrs", flags: "-p:* /p:*"},
	{programs: "ldappasswd,slappasswd", flags: "-s -a"},
	{programs: "openssl", flags: "-k"},
	{programs: "ssh-keygen", flags: "-N -P"},
	{programs: "nuget push", flags: "-k"},
	{programs: "security add-generic-password,security add-internet-password", flags: "-w"},
	{programs: "security unlock-keychain,security create-keychain,security import", flags: "-p -P"},
	{programs: "schtasks,signtool,xfreerdp,tasklist,taskkill,systeminfo", flags: "/p /P /rp /RP /p:*"},
	{programs: "net use", place: afterShare},
	{programs: "net user,wpa_passphrase,rabbitmqctl add_user,rabbitmqctl change_password", place: operand(1)},
	{programs: "convertto-securestring,vault login", place: operand(0)},
	{programs: "htpasswd", place: lastInBatch},
	{programs: "smbclient,rpcclient", place: afterUser("%")},
	{programs: "sqlplus,expdp,impdp,sqlldr,rman", place: afterUser("/")},
	{programs: "lftp", place: afterUser(",")},
}

// commandRules find passwords by the program that takes them.
func commandRules() []*rule {
	rules := []*rule{
		{keywords: []string{" -p ", " -w "}, read: besideUser},
		{keywords: []string{"sudo -s", "chpasswd", "-stdin", "--with-token", "kinit", "convertto-securestring"}, read: piped},
	}
	for _, u := range usages {
		for program := range strings.SplitSeq(u.programs, ",") {
			name, open := strings.CutSuffix(program, "*")
			rules = append(rules, &rule{keywords: []string{name}, read: func(s string, at span) span {
				if open {
					at.end = skip(s, at.end, lowerCase+digits+"-")
				}
				at.end += len(prefixIn(s[at.end:], ".exe"))
				inWord := at.start > 0 && inName(s[at.start-1]) || !strings.HasPrefix(s[at.end:], " ")
				if inWord {
					return span{}
				}
				return u.secret(wordsOfCommand(s, at.end))
			}})
		}
	}
	return rules
}

// wordsOfCommand returns the words from index i to the end of their command.
func wordsOfCommand(s string, i int) (words []value) {
	const most = 40
	for len(words) < most {
		i = skipBlanks(s, i)
		if i == len(s) || strings.IndexByte("\n|;,&>#`)", s[i]) >= 0 {
			break
		}
		v := valueAt(s, i)
		words = append(words, v)
		i = skip(s, max(v.next, i+1), `.:\`)
		if strings.HasPrefix(s[i:], ",") && !strings.HasPrefix(s[i:], ", ") { // as in cn=admin,dc=shop
			i++
		}
	}
	return words
}

func (u usage) secret(words []value) span {
	given := func(v value) bool { return madeUp(v.text) || mayBeSecret(v.text) && !describes(v.text) }
	if u.place != nil {
		v := u.place(words)
		return v.secretIf(given(v))
	}
	for i, word := range words {
		for flag := range strings.FieldsSeq(u.flags) {
			flag, attached := strings.CutSuffix(flag, "*")
			if !strings.HasPrefix(word.text, flag) {
				continue
			}
			switch alone := word.text == flag; {
			case !alone && attached:
				v := word.part(len(flag), len(word.text))
				return v.secretIf(given(v))
			case alone && i+1 < len(words):
				v := words[i+1]
				touches := v.quoted && v.start == word.end+1
				// After "mysql -p" and a space comes the database, unless someone has slipped.
				return v.secretIf(madeUp(v.text) && !isLowerName(v.text) || given(v) && (!attached || touches))
			}
		}
	}
	return span{}
}

func isLowerName(s string) bool { return strings.Trim(s, lowerCase+digits+"_") == "" }

func (v value) part(from, to int) value {
	return value{span: span{v.start + from, v.start + to}, text: v.text[from:to]}
}

func operands(words []value) []value {
	return slices.DeleteFunc(slices.Clone(words), func(v value) bool { return !v.quoted && prefixIn(v.text, "-", "/") != "" })
}

// operand picks the nth word that is no flag, from 0, unless the command is only being talked of.
func operand(n int) func([]value) value {
	return func(words []value) value {
		all := operands(words)
		if n >= len(all) || len(all) > n+1 && !all[n].quoted && !madeUp(all[n].text) {
			return value{}
		}
		return all[n]
	}
}

func afterShare(words []value) value {
	share := slices.IndexFunc(words, func(v value) bool { return prefixIn(v.text, `\\`, "http") != "" })
	if share < 0 {
		return value{}
	}
	return operand(0)(words[share+1:])
}

func lastInBatch(words []value) value {
	if !slices.ContainsFunc(words, func(v value) bool { return strings.HasPrefix(v.text, "-") && strings.Contains(v.text, "b") }) {
		return value{}
	}
	return words[len(words)-1]
}

// afterUser picks what follows a user's name and a separator, up to any @host.
func afterUser(separator string) func([]value) value {
	return func(words []value) value {
		for _, v := range words {
			if i := strings.Index(v.text, separator); i > 0 && !location().MatchString(v.text[:i]) && v.text[0] != '@' {
				end := strings.LastIndexByte(v.text, '@')
				if end < i || separator != "/" {
					end = len(v.text)
				}
				return v.part(i+1, end)
			}
		}
		return value{}
	}
}

// besideUser reads -p in any command that also names a user.
func besideUser(s string, at span) span {
	line := strings.ToLower(lineBefore(s, at.start) + lineAfter(s, at.start))
	v := valueAt(s, at.end)
	named := text.ContainsAny(line, " -u ", " --user ", " --username ")
	return v.secretIf(named && madeUp(v.text) && !isLowerName(v.text) && !strings.ContainsAny(v.text, "/="))
}

// piped reads what is echoed to a program that takes a password on its standard input.
func piped(s string, at span) span {
	line := lineBefore(s, at.start)
	pipe := strings.LastIndexByte(line, '|')
	switch before, _, given := strings.Cut(lineAfter(s, at.end), "<<<"); {
	case s[at.start:at.end] == "sudo -s": // which only starts a shell
		return span{}
	case given:
		v := valueAt(s, skipBlanks(s, at.end+len(before+"<<<")))
		return v.secretIf(madeUp(v.text))
	case pipe < 0:
		return span{}
	}
	start := at.start - len(line)
	words := operands(wordsOfCommand(s[:start+pipe], start+max(0, strings.LastIndex(line[:pipe], "echo "), strings.LastIndex(line[:pipe], "printf "))))
	if len(words) == 0 {
		return span{}
	}
	v := words[len(words)-1]
	echoed := words[0].text == "echo" && len(words) > 1 || words[0].text == "printf" && len(words) > 1 || v.quoted && len(words) <= 3 && s[at.start] == 'C'
	if s[at.start:at.end] == "chpasswd" {
		v = v.part(strings.IndexByte(v.text, ':')+1, len(v.text))
	}
	wanted := s[at.start] != '-' || s[at.start+1] == '-' || strings.Contains(line[pipe:], "passw")
	return v.secretIf(echoed && wanted && (madeUp(v.text) || mayBeSecret(v.text)))
}
