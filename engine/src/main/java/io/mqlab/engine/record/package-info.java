/** Writing what a run observed into its folder, and reading it back as one value. */
@NullMarked
package io.mqlab.engine.record;

import org.jspecify.annotations.NullMarked;
