# The pixel and three.js tests in Firefox and WebKitGTK.
#
# make test-firefox, make test-webkit  all of them in that browser
# make test-other-browsers             a few files of them in both, as part of `make test`

.PHONY: test-firefox test-webkit test-other-browsers
SUITES += test-other-browsers

DRIVER_MODULES := tests/support/drivers/node_modules/.package-lock.json

$(DRIVER_MODULES): tests/support/drivers/package-lock.json
	cd tests/support/drivers && npm ci --ignore-scripts

test-firefox test-webkit: test-%: $(DRIVER_MODULES)
	tools/toolchain.sh $*
	+@$(call run_suites,-k test-browser test-three MYRIAD_BROWSER=$*)

# WebKitGTK exists only on Linux.
OTHER_BROWSERS := firefox $(if $(filter Linux,$(shell uname)),webkit)
SHORT_SET_browser := heap shaders
SHORT_SET_three := growth heap

# usage: $(call short_set,BROWSER,FOLDER)
short_set = export MYRIAD_BROWSER=$1 && echo "In $1:" && $(call node_tests,$2,1,$(SHORT_SET_$2))

test-other-browsers: $(DRIVER_MODULES)
	tools/toolchain.sh $(OTHER_BROWSERS)
	@$(foreach browser,$(OTHER_BROWSERS),$(foreach folder,browser three,($(call short_set,$(browser),$(folder))) &&)) true
