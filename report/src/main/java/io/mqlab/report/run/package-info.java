/** The views of one run. */
@NullMarked
package io.mqlab.report.run;

import org.jspecify.annotations.NullMarked;
