"""A Django project with nothing but the admin. It keeps its database in the working directory.

    project.py serve PASSWORD   fills the database, prints its port, and serves until its input ends
    project.py users            prints the users as JSON, read without Django
"""

import json
import sqlite3
import sys
import threading

DATABASE = "db.sqlite3"
urlpatterns = []


def own_origin_only(get_response):
    def middleware(request):
        response = get_response(request)
        response["Content-Security-Policy"] = "default-src 'self' 'unsafe-inline' data:"
        return response

    return middleware


def configure():
    import django
    from django.conf import settings

    settings.configure(
        SECRET_KEY="only for tests",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATABASE}},
        # The default hash is slow on purpose.
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
        INSTALLED_APPS=["django.contrib." + app for app in "admin auth contenttypes sessions messages staticfiles".split()],
        MIDDLEWARE=[
            __name__ + ".own_origin_only",
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
        TEMPLATES=[{
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {"context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]},
        }],
    )
    django.setup()


def fill(password):
    from django.contrib.auth.models import Group, User
    from django.core.management import call_command

    call_command("migrate", verbosity=0)
    User.objects.create_superuser("admin", password=password)
    # The admin shows 100 rows a page.
    for group, prefix, count in [("Customers", "customer", 230), ("Interns", "intern", 120)]:
        names = [f"{prefix}{n:03}" for n in range(count)]
        User.objects.bulk_create(User(username=name, email=name + "@example.com") for name in names)
        Group.objects.create(name=group).user_set.set(User.objects.filter(username__startswith=prefix))


def serve(password):
    configure()
    fill(password)
    from django.contrib import admin
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
    from django.core.wsgi import get_wsgi_application
    from django.urls import path

    urlpatterns.append(path("admin/", admin.site.urls))
    server = ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler)
    server.set_app(StaticFilesHandler(get_wsgi_application()))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(server.server_port, flush=True)
    sys.stdin.read()


def users():
    rows = sqlite3.connect(DATABASE).execute("""
        select username, email, is_staff, password, (
            select coalesce(group_concat(name), '') from auth_group
            join auth_user_groups on group_id = auth_group.id where user_id = auth_user.id)
        from auth_user order by username""")
    print(json.dumps([dict(Name=n, Email=e, Staff=bool(s), Hash=h, Groups=g) for n, e, s, h, g in rows]))


if __name__ == "__main__":
    {"serve": serve, "users": users}[sys.argv[1]](*sys.argv[2:])
