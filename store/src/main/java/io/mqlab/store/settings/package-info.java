/** The syntax of users' own settings files. */
@NullMarked
package io.mqlab.store.settings;

import org.jspecify.annotations.NullMarked;
