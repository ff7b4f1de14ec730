/** The view of a shrunk scenario. */
@NullMarked
package io.mqlab.report.shrink;

import org.jspecify.annotations.NullMarked;
