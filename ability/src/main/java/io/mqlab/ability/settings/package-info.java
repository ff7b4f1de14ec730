/** Reading the files that configure a user's clients and brokers. */
@NullMarked
package io.mqlab.ability.settings;

import org.jspecify.annotations.NullMarked;
