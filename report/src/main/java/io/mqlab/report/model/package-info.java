/** The views of a model check. */
@NullMarked
package io.mqlab.report.model;

import org.jspecify.annotations.NullMarked;
