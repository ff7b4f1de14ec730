/** The search for violations under settings that should be safe. */
@NullMarked
package io.mqlab.study.hunt;

import org.jspecify.annotations.NullMarked;
