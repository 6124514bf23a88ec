"""The Telegram bot. Importing this package, or `account`, does not load aiogram."""
