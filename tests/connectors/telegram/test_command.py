import asyncio

from tests.fakes.telegram_server import TOKEN
from tests.harness import eventually


async def test_setup_doctor_and_run_bring_the_bot_up(home, telegram):
    home.env["HEXFLOW_TELEGRAM__API_URL"] = telegram.url
    answers = ["Sam", "server", "", "", "", "", "777:wrong", TOKEN, "1"]
    telegram.write(1, "Sent while she was away")

    def as_the_owner():
        done = home.run("setup", input="\n".join(answers) + "\n")
        with home.serving("--only", "respond,http,telegram") as client:
            eventually(lambda: telegram.texts(1) == ["Hmph."], timeout=120)
            health = client.get("/healthz").text
        telegram.webhook = "https://example.org/hook"
        return done.stdout + done.stderr, health, home.run("doctor", status=1).stdout

    setup, health, doctor = await asyncio.to_thread(as_the_owner)

    assert "does not accept" in setup
    assert "https://t.me/hex_bot" in setup
    assert '"telegram":"ok"' in health
    assert "has a webhook" in doctor
    assert TOKEN not in setup + health + doctor
