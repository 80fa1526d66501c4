series=realKnownCause/ec2_request_latency_system_failure.csv
tar -xzOf "$SHARED/data/signal/nab/series.tar.gz" --wildcards "*$series" >latency.csv
sed "s|$series|latency.csv|" "$SHARED/data/signal/nab/combined_windows.json" >windows.json
