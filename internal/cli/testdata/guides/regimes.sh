gzip -dc "$SHARED/data/signal/markets/sp500.csv.gz" > prices.csv
