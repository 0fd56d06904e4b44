"""Namespaces, tables, views and accounts from the command line, and asking before destroying."""

import json
import subprocess

from command_line.shell import Shell, Terminal, run
from rig.paths import PROGRAM
from support import bodies
from support.rest import ok


def test_names_are_made_listed_shown_renamed_and_dropped(project, shell):
    shell("namespace", "create", "shop")
    shell("namespace", "create", "shop.eu")
    nested = bodies.struct(bodies.field(2, "x", "int"))
    schema = bodies.struct(bodies.field(1, "at", nested, required=True))
    ok(project.api.post("/namespaces/shop%1Feu/tables", bodies.new_table("t", schema=schema)))
    ok(project.api.post("/namespaces/shop/views", bodies.new_view("v")))

    assert shell("namespace", "list") == "NAME\nshop\nshop.eu\n"
    assert shell.json("table", "list") == {"tables": [{"namespace": ["shop", "eu"], "name": "t"}]}
    assert shell("view", "list", "shop") == "NAME\nshop.v\n"
    assert "struct<x: int> not null" in shell("table", "show", "shop.eu.t")
    assert "  SELECT 1\n" in shell("view", "show", "shop.v")
    assert shell("search", "EU") == "NAME     KIND\nshop.eu  namespace\n"

    shell("table", "rename", "shop.eu.t", "shop.u")
    shell("namespace", "drop", "shop.eu", "--yes")
    shell("view", "drop", "shop.v", "-y")
    assert shell("search", "shop.") == "NAME    KIND\nshop.u  table\n"


def test_a_history_has_exact_ids_newest_first(project, shell):
    table = project.api.create_namespace("shop").create_table("t")
    ids = [2**63 - 1 - number for number in range(1200)]
    ok(table.post(bodies.history(table.metadata(), ids)))
    listed = shell.json("table", "history", "shop.t", "--limit=1100")["snapshots"]
    assert [each["snapshot-id"] for each in listed] == ids[:99:-1]
    assert shell("table", "history", "shop.t").splitlines()[1].startswith(str(ids[-1]))


def test_a_drop_needs_a_yes(project, shell):
    table = project.api.create_namespace("shop").create_table("t")
    unattended = shell.attempt("table", "drop", "shop.t", text="y\n")
    assert (unattended.returncode, "--yes" in unattended.stderr) == (3, True)
    for reply, exit_code in [("\n", 3), ("no\n", 3), ("Y\n", 0)]:
        assert table.exists()
        with shell.terminal("table", "drop", "shop.t") as terminal:
            question = f"Drop table shop.t in project {project.id} at {project.server.url}?"
            assert question in terminal.until("[y/N] ")
            terminal.type(reply)
            assert terminal.exit_code() == exit_code
    assert not table.exists()


def test_a_failure_has_a_kind_for_scripts(shell):
    done = shell.attempt("table", "show", "shop.none", "--json")
    assert (done.returncode, json.loads(done.stdout)["error"]["kind"]) == (1, "not-found")
    assert done.stderr.startswith("tarn: ")
    unset = shell.attempt("dropped", "forget", "shop.t", "--id", "", "--yes", "--json")
    assert (unset.returncode, json.loads(unset.stdout)["error"]["kind"]) == (2, "invalid")


def test_accounts_and_their_keys_are_switched_and_deleted(project, shell):
    email = shell.json("account", "create", "loader")["email"]
    anywhere = Shell(project.server)
    secret = anywhere.json("account", "secret", email)
    credential = f"{email}:{secret['client-secret']}"

    def signs_in():
        flags = ["--server", project.server.url, "--project", project.id]
        return run("namespace", "list", *flags, TARN_TOKEN=credential).returncode == 0

    assert f"{secret['key-id']}  client secret" in anywhere("account", "keys", email)
    for words, works in [
        (["disable"], False),
        (["enable"], True),
        (["delete", "--yes", "--key", secret["key-id"]], False),
    ]:
        anywhere("account", *words, email)
        assert signs_in() == works
    assert email in shell("account", "list")
    anywhere("account", "delete", email, "--yes")
    assert shell.json("account", "list") == {"accounts": []}
    assert "roles/bigquery.dataViewer" in shell("roles")


def test_bash_completes_commands_flags_and_names(project):
    shop = project.api.create_namespace("shop")
    for name in ("sales", "stock", "s$(reboot)"):
        shop.create_table(name)
    where = f"--data {project.server.data} --project {project.id}"

    def completions(line):
        script = f"""source <({PROGRAM} completion bash); compopt() {{ :; }}
            COMP_WORDS=(tarn {line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _tarn {PROGRAM}; echo "${{COMPREPLY[@]}}" """
        done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=True)
        return done.stdout.split()

    assert completions("ta") == ["table"]
    assert completions("table c") == ["compact", "clean", "cancel"]
    assert completions("table drop --pu") == ["--purge"]
    assert completions(f"table show {where} sh") == ["shop."]
    assert completions(f"table drop -y {where} shop.s") == ["shop.sales", "shop.stock"]
    assert completions(f"grant viewer a@b {where} --table shop.sa") == ["shop.sales"]


def test_a_server_at_a_terminal_prints_a_link(tmp_path):
    with Terminal("serve", "--data", tmp_path, "--listen=127.0.0.1:0") as terminal:
        terminal.until("/console/#link=ey")
        terminal.until("load_catalog(")
        terminal.type("\x03")
        assert terminal.exit_code() == 0
