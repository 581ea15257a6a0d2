# data_of PAGE: leaves the JSON that it holds in data.json.
data_of() {
    sed -n '/<script id="data"/,/<\/script>/p' "$1" | sed 's/^<script[^>]*>//; s/<\/script>$//' >data.json
}
