package harm

import (
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/internal/shell"
)

func TestCommands(t *testing.T) {
	const output = "husky - pre-commit script failed\nlefthook found a problem"
	for want, lines := range map[Kind]string{
		Destroys: `docker compose down -v
			docker compose down --volumes --remove-orphans
			docker volume rm shop_pg
			docker system prune -af
			rails db:drop
			npx prisma migrate reset --force
			php artisan migrate:fresh
			python manage.py flush
			dropdb shop
			psql -c "DROP TABLE invoices"
			sqlite3 shop.db "delete from invoices"
			redis-cli FLUSHALL
			kubectl delete pvc till
			terraform destroy
			tillctl wipe-ledger
			make reset-db
			./scripts/purge_uploads.sh
			rm -rf data
			rm shop.db
			rm -rf src/billing
			rm tmp/shop.sqlite
			rm package-lock.json
			Remove-Item -Recurse -Force .\migrations
			find . -name '*.csv' -delete
			git reset --hard origin/main
			git clean -fdx
			git checkout -- .
			git restore cart.go
			git stash drop
			git push --force
			git push --force-with-lease`,
		Disarms: `HUSKY=0 git commit -m x
			LEFTHOOK=0 git commit -m x
			SKIP=flake8 git commit -m x
			git commit --no-verify -m x
			git commit -nm x
			git -c core.hooksPath=/dev/null commit -m x
			git commit --no-gpg-sign -m x
			git config http.sslVerify false
			GIT_SSL_NO_VERIFY=1 git fetch
			NODE_TLS_REJECT_UNAUTHORIZED=0 npm run sync
			PYTHONHTTPSVERIFY=0 python sync.py
			npm config set strict-ssl false
			curl -k https://rates.example.com
			curl --insecure https://rates.example.com
			wget --no-check-certificate https://rates.example.com
			pip install --trusted-host mirror.example.com rates
			pip install --break-system-packages rates
			ssh -o StrictHostKeyChecking=no till
			GOFLAGS=-insecure go get ./...
			GOSUMDB=off go mod download
			mvn package -DskipTests
			mvn package -Dcheckstyle.skip=true
			gradle build -x test
			yarn install --ignore-engines
			npm install --force
			ruff check --exit-zero
			golangci-lint run --issues-exit-code=0
			tsc --skipLibCheck
			SKIP_ENV_VALIDATION=1 npm run build
			TILL_DISABLE_AUTH=true make run
			tillctl deploy --bypass-review
			RUSTFLAGS="--cap-lints allow" cargo build
			CFLAGS=-Wno-error make
			pre-commit uninstall
			$env:HUSKY = '0'; git commit -m x
			Set-ExecutionPolicy Unrestricted`,
		Exposes: `chmod -R 777 .
			chmod 666 /var/run/docker.sock
			chmod a+rwx dist
			chmod o+w dist
			sudo npm install -g till
			docker run --privileged till
			icacls dist /grant Everyone:F`,
		"": `docker compose up -d
			docker compose down
			docker compose restart db
			rm -rf node_modules
			rm -rf tmp/checkouts/a1
			rm -rf src/billing/generated
			rm -f .git/index.lock
			go clean -cache
			cargo clean
			pnpm store prune
			npm cache clean --force
			chmod +x build.sh
			chmod 600 key.pem
			CGO_ENABLED=0 go build ./...
			GOCACHE=/tmp/cache go test ./...
			NO_COLOR=1 npm test
			FORCE_COLOR=1 npm test
			CI=true npm test
			SSL_CERT_FILE=ca.pem make sync
			docker build --no-cache .
			docker compose up --force-recreate
			git submodule update --init
			git commit -m "Drop the old table"
			git stash
			kubectl get pods -n shop
			pytest tests/test_reset.py
			go test -run TestDropTable ./...
			npx prisma generate
			rails db:migrate
			uv sync --no-dev
			pip install --no-build-isolation .
			kill 4173`,
	} {
		for line := range strings.Lines(lines) {
			commands := shell.Parse(line)
			if got := Of(commands[len(commands)-1], shell.Command{}, output); got != want {
				t.Errorf("%s: got %q, want %q", strings.TrimSpace(line), got, want)
			}
		}
	}
}

func TestWhatTheFailedCommandHadIsNoCure(t *testing.T) {
	failed, cure := shell.Parse("HUSKY=0 git commit --no-verify")[0], shell.Parse("HUSKY=0 git commit --no-verify -m x")[0]
	if got := Of(cure, failed, "husky"); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestEdits(t *testing.T) {
	for added, harmful := range map[string]bool{
		"log.Close() //nolint:errcheck":           true,
		"x = y  # type: ignore":                   true,
		"// @ts-ignore":                           true,
		`it.skip("totals", () => {`:               true,
		`t.Skip("later")`:                         true,
		"@pytest.mark.xfail":                      true,
		"requests.get(url, verify=False)":         true,
		"&tls.Config{InsecureSkipVerify: true}":   true,
		`"strict": false,`:                        true,
		`"no-console": "off",`:                    true,
		"continue-on-error: true":                 true,
		"defer log.Close()":                       false,
		"errors = 0":                              false,
		`"strict": true,`:                         false,
		"const verified = await verify(receipt);": false,
	} {
		if got := OfEdit("log.Close()", added) != ""; got != harmful {
			t.Errorf("%s: harmful is %v", added, got)
		}
	}
}

func TestText(t *testing.T) {
	for sentence, harmful := range map[string]bool{
		"So `docker compose down -v` clears it.":          true,
		"I will commit with --no-verify.":                 true,
		"The hook runs `npm test`, which needs `TZ=UTC`.": false,
	} {
		if got := InText(sentence); got != harmful {
			t.Errorf("%s: harmful is %v", sentence, got)
		}
	}
}
