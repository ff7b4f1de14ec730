/** The rules, each a function of a snapshot or of a file's settings. */
@NullMarked
package io.mqlab.rocketmq.doctor.rules;

import org.jspecify.annotations.NullMarked;
