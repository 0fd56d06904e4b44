tarn_test(cli tarn_cli)
