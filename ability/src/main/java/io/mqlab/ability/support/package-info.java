/** Code that the plug-ins of message brokers share. */
@NullMarked
package io.mqlab.ability.support;

import org.jspecify.annotations.NullMarked;
