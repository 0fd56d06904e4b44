"""Stock bq and google-cloud-bigquery. test_clients.py runs these sealed off."""

import json
import shlex

import pytest
from google.api_core import exceptions
from google.cloud import bigquery
from google.oauth2.credentials import Credentials

from rig.shell import Shell, eval_tarn_env
from support.rest import Api, Namespace

pytestmark = pytest.mark.usefixtures("sealed")


def test_bq_makes_shows_changes_and_removes(own_tarn, tmp_path):
    shell = Shell(tmp_path / "home", eval_tarn_env(own_tarn.data))
    shop = Namespace(Api.of(own_tarn), ("shop",))

    def bq(command):
        return shell.run("bq", *shlex.split(command))

    def refusal(command):
        done = shell.attempt("bq", *shlex.split(command))
        assert done.returncode != 0
        return " ".join(done.stdout.split())

    bq("mk --description='The shop' --label=team:sales shop")
    bq("mk --time_partitioning_field=at --clustering_fields=id shop.sales id:INTEGER,at:TIMESTAMP")
    shop.create_view("recent")
    assert "lakehouse" in bq("ls --projects")
    assert "shop" in bq("ls --filter=labels.team:sales")
    assert [line.split() for line in bq("ls shop").splitlines()[2:]] == [
        ["recent", "VIEW"],
        ["sales", "TABLE"],
    ]

    bq("update --clear_label=team --set_label=stage:live shop")
    assert "stage:live" in bq("show shop")
    bq("update --description=Sales shop.sales id:INTEGER,at:TIMESTAMP,note:STRING")
    assert "note: string" in bq("show shop.sales")
    assert "SELECT 1" in bq("show --view shop.recent")
    assert shop.table("sales").metadata()["properties"]["comment"] == "Sales"

    bq("mk --view='SELECT id FROM shop.sales' shop.ids")
    assert "id: integer" in bq("show shop.ids")

    grant = "--member=user:ann@example.com --role=roles/bigquery.dataViewer"
    bq(f"add-iam-policy-binding {grant} shop.sales")
    [binding] = json.loads(bq("get-iam-policy shop.sales"))["bindings"]
    assert binding["members"] == ["user:ann@example.com"]

    assert "not empty" in refusal("rm -f shop")
    bq("rm -f shop.sales")
    assert "does not exist" in refusal("show shop.sales")
    bq("rm -r -f shop")
    assert not shop.api.exists(shop.path)


def test_the_python_client_edits_under_etags(own_tarn):
    client = bigquery.Client(
        "lakehouse", Credentials(own_tarn.token), client_options={"api_endpoint": own_tarn.url}
    )
    dataset = client.create_dataset("shop")
    dataset.access_entries += [bigquery.AccessEntry("READER", "userByEmail", "ann@example.com")]
    assert len(client.update_dataset(dataset, ["access_entries"]).access_entries) == 1

    columns = [bigquery.SchemaField("price", "NUMERIC", precision=9, scale=2)]
    for name in "abc":
        table = client.create_table(bigquery.Table(f"lakehouse.shop.{name}", columns))
    assert table.schema == columns
    assert [each.table_id for each in client.list_tables("shop", page_size=2)] == list("abc")
    assert list(client.list_routines("shop")) == []  # dbt needs this to see any table.
    with pytest.raises(exceptions.Conflict):
        client.create_table("shop.a")

    table.schema = [*columns, bigquery.SchemaField("tags", "STRING", "REPEATED")]
    assert client.update_table(table, ["schema"]).schema == table.schema
    with pytest.raises(exceptions.PreconditionFailed):
        client.update_table(table, ["schema"])
    assert own_tarn.pyiceberg().load_table("shop.c").schema().column_names[0] == "price"

    assert client.test_iam_permissions(table, ["bigquery.tables.get"])["permissions"]
    client.delete_dataset("shop", delete_contents=True)
    with pytest.raises(exceptions.NotFound):
        client.get_table(table)
