/** The results of commands that are more than one run. */
@NullMarked
package io.mqlab.result.study;

import org.jspecify.annotations.NullMarked;
