/** The views of a diagnosis. */
@NullMarked
package io.mqlab.report.doctor;

import org.jspecify.annotations.NullMarked;
