/* run/packages/pins.h: run.c's names for the two ends of approved.h. */
#ifndef SAFESH_RUN_PACKAGES_PINS_H
#define SAFESH_RUN_PACKAGES_PINS_H

#define pins_begin approved_begin
#define pins_settle approved_settle

#endif
