# Our renderer as a custom layer of MapLibre GL JS.

.PHONY: test-maplibre
SUITES += test-maplibre

MAPLIBRE_MODULES := tests/maplibre/node_modules/.package-lock.json

$(MAPLIBRE_MODULES): tests/maplibre/package-lock.json
	cd tests/maplibre && npm ci --ignore-scripts

# The package's suite runs the MapLibre example.
test-package: $(MAPLIBRE_MODULES)

test-maplibre: $(MAPLIBRE_MODULES)
	@$(call node_tests,maplibre)
