/** The rules, each a function of a snapshot or of a file's settings. */
@NullMarked
package io.mqlab.kafka.doctor.rules;

import org.jspecify.annotations.NullMarked;
