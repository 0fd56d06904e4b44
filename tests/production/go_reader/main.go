// Prints the column `id` of a table, one value a line, as iceberg-go reads it.
//
// Usage: TOKEN=… go_reader URI WAREHOUSE NAMESPACE TABLE
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/apache/iceberg-go/catalog/rest"
	_ "github.com/apache/iceberg-go/io/gocloud"
	"github.com/apache/iceberg-go/table"
)

func main() {
	if err := printIDs(context.Background(), os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		log.Fatal(err)
	}
}

func printIDs(ctx context.Context, uri, warehouse string, name table.Identifier) error {
	catalog, err := rest.NewCatalog(ctx, "lake", uri,
		rest.WithOAuthToken(os.Getenv("TOKEN")), rest.WithWarehouseLocation(warehouse))
	if err != nil {
		return err
	}
	loaded, err := catalog.LoadTable(ctx, name)
	if err != nil {
		return err
	}
	rows, err := loaded.Scan(table.WithSelectedFields("id")).ToArrowTable(ctx)
	if err != nil {
		return err
	}
	defer rows.Release()
	for _, chunk := range rows.Column(0).Data().Chunks() {
		for i := range chunk.Len() {
			fmt.Println(chunk.ValueStr(i))
		}
	}
	return nil
}
