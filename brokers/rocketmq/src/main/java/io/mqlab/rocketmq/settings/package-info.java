/** A scenario's settings: their defaults, their checks, and advice on them. */
@NullMarked
package io.mqlab.rocketmq.settings;

import org.jspecify.annotations.NullMarked;
