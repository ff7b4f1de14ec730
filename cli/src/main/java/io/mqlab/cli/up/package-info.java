/** The commands up and fault. */
@NullMarked
package io.mqlab.cli.up;

import org.jspecify.annotations.NullMarked;
