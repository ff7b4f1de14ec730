/** Shows what a hunt found. */
@NullMarked
package io.mqlab.report.hunt;

import org.jspecify.annotations.NullMarked;
